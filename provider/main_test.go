package provider_test

import (
	"testing"

	"github.com/serviceradar/terraform-provider-serviceradar/internal/clitest"
)

func TestMain(m *testing.M) { clitest.Main(m) }
