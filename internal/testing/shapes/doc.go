// Package shapes proves that a new field or family of any shape needs no Go. Its tests add the invented ones to a copy
// of the project, generate and build that copy once, and drive it with a real CLI.
package shapes
