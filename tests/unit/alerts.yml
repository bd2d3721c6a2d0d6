# SPDX-License-Identifier: GPL-2.0
# For 'promtool test rules': each alert is silent at first, and then fires.
rule_files:
  - ../../scripts/packaging/alerts.yml
tests:
  - interval: 1m
    input_series:
      - { series: 'rdmalife_findings_total{rule="use-after-free"}', values: 0x4 1x9 }
      - { series: 'rdmalife_findings_total{rule="stuck-teardown"}', values: 0x4 1x9 }
      - { series: rdmalife_stuck_teardowns, values: 0x4 1x9 }
      - { series: 'rdmalife_enforcement_actions_total{action="refused"}', values: 0x4 2x9 }
      - { series: 'rdmalife_lost_total{loss="objects"}', values: 0x4 7x9 }
      - { series: 'rdmalife_up{instance="stopped"}', values: 1x4 0x9 }
      - { series: 'rdmalife_updated_timestamp_seconds{instance="killed"}', values: 0+60x4 240x9 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 4m, exp_samples: [] }
    alert_rule_test:
      - alertname: RdmalifeFinding
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, rule: use-after-free }
            exp_annotations: { summary: "use-after-free in the RDMA stack; see 'journalctl -u rdmalife'" }
      - alertname: RdmalifeTeardownStuck
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "An RDMA teardown is stuck; 'journalctl -u rdmalife' names the holder" }
      - alertname: RdmalifeEnforced
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, action: refused }
            exp_annotations: { summary: A stale access was refused }
      - alertname: RdmalifeIncomplete
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, loss: objects }
            exp_annotations: { summary: "The tracer has lost objects, so silence proves nothing" }
      - alertname: RdmalifeDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, instance: stopped }
            exp_annotations: { summary: The tracer is not running }
          - exp_labels: { severity: warning, instance: killed }
            exp_annotations: { summary: The tracer is not running }
