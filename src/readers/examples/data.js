window.BENCHMARK_DATA = {
  "lastUpdate": 1769860800000,
  "repoUrl": "https://github.com/example/sort",
  "entries": {
    "Go": [
      {"commit": {"author": {"email": "someone@example.com", "name": "someone"}, "id": "abc1234", "message": "A subject"},
       "date": 1769774400000, "tool": "go", "benches": [
        {"name": "BenchmarkSmall", "value": 738, "unit": "ns/op\t 48 B/op", "extra": "1000 times\n2 procs"}]},
      {"commit": {"id": "def5678"}, "date": 1769860800000, "tool": "go", "benches": [
        {"name": "BenchmarkSmall (example.com/sort)", "value": 740, "unit": "ns/op\t 48 B/op", "extra": "1000 times\n4 procs"},
        {"name": "BenchmarkSmall (example.com/sort) - ns/op", "value": 740, "unit": "ns/op", "extra": "1000 times\n4 procs"},
        {"name": "BenchmarkSmall (example.com/sort) - B/op", "value": 48, "unit": "B/op", "extra": "1000 times\n4 procs"}]}],
    "Script": [
      {"commit": {"id": "def5678", "timestamp": "2026-01-31T11:00:00Z"}, "tool": "benchmarkjs", "benches": [
        {"name": "small", "value": "1100", "unit": "ops/sec"}, {"name": "empty", "value": null, "unit": "ops/sec"}]}]
  }
}
