problem_format_version: 2025-09
type: pass-fail
name: "@title@"
uuid: "@uuid@"
source: "After @origin@"
# The problem belongs to its original setters. Ask them before you name a licence or an owner.
license: unknown
limits:
  time_limit: 2.0
