// Package acceptance takes every family through its lifecycle. With TF_ACC set it does so on the server in the
// SERVICERADAR_* variables, and otherwise on an emulator.
package acceptance
