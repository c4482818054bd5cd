package main

import (
	"testing"

	"till/service/tilltest"
)

func TestMain(m *testing.M) { tilltest.Main(m) }
