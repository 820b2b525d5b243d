// Package modeltest runs random histories against the provider and the emulator, and checks after every step that
// each write happened once, that nobody's edit was overwritten, and that state lost no live object. A check must also have just
// the alert rules that it asks for, whether or not the server generates one. A route must point only at
// whole policies, whether or not the server shows their links.
//
//	go test -race ./internal/testing/modeltest                     # the short run
//	go test -v ./internal/testing/modeltest -seeds 40 -steps 100   # a long one
//	go test -v ./internal/testing/modeltest -seed 7 -seeds 1       # one history again
//	go test -v ./internal/testing/modeltest -run Broken -broken    # show that broken overlays are caught
//
// Add -only declarative_check to give every step to a check and its rules, or -only notification_route. A route's
// reads run side by side, so the same seed can give it other faults.
package modeltest
