// Package pipelinetest runs the installation routes and the pipeline examples as their users do, against the emulator.
package pipelinetest

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }
