package e2e

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/testing/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }
