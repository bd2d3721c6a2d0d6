# SPDX-License-Identifier: GPL-2.0
# Prometheus alert rules for the metrics of 'rdmalife trace --metrics'.
groups:
  - name: rdmalife
    rules:
      # Not an increase: the kernel stays suspect for as long as it runs.
      - alert: RdmalifeFinding
        expr: rdmalife_findings_total{rule!="stuck-teardown"} > 0
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.rule }} in the RDMA stack; see 'journalctl -u rdmalife'"
      - alert: RdmalifeTeardownStuck
        expr: rdmalife_stuck_teardowns > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "An RDMA teardown is stuck; 'journalctl -u rdmalife' names the holder"
      - alert: RdmalifeEnforced
        expr: increase(rdmalife_enforcement_actions_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "A stale access was {{ $labels.action }}"
      - alert: RdmalifeIncomplete
        expr: rdmalife_lost_total > 0
        labels:
          severity: warning
        annotations:
          summary: "The tracer has lost {{ $labels.loss }}, so silence proves nothing"
      # A tracer that was killed leaves its last file behind.
      - alert: RdmalifeDown
        expr: rdmalife_up == 0 or time() - rdmalife_updated_timestamp_seconds > 120
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "The tracer is not running"
