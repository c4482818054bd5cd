package main

import (
	"testing"

	"till/internal/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }
