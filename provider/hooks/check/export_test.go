package check

// Refusals is for the tests that need an emulator, which imports this package by way of the provider.
type Refusals = refusals
