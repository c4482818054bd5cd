package main

import (
	"testing"

	"till/internal/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }
