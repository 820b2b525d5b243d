// Package evolution proves that regenerating after a change of the API is as safe as contract-diff says. Its test takes
// a table of changes, builds the provider with them, and runs it on the last release's state, against a server that has
// the changes and one that lacks them.
//
//	make test-evolution
package evolution
