// Package strain has only benchmarks. Each puts a server process under one strain of a real
// deployment, and reports what that costs in time or memory.
package strain
