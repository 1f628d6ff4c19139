package forge

import (
	"testing"

	"gitpf/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }
