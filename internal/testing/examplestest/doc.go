// Package examplestest runs the examples of the reference against the emulator, with a real CLI.
package examplestest
