description: Metrics in the Prometheus text format.
type: string
maxLength: 10000000
examples: ["# TYPE rts_keys gauge\nrts_keys 2\n"]
