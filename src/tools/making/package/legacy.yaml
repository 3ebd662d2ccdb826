name: "@title@"
uuid: "@uuid@"
source: "After @origin@"
# The problem belongs to its original setters. Ask them before you name a licence or an owner.
license: unknown
