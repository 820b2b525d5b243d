// Package e2e tests the provider as an operator uses it: a real CLI against the emulator, over HTTPS.
package e2e
