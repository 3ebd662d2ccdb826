// Wrong: in battle 3 it takes every remainder from the shorter step up to be a win.
#include <algorithm>
#include <cstdio>

int main() {
  int cases;
  if (scanf("%d", &cases) != 1) return 1;
  while (cases-- > 0) {
    long long n1, n2, n3, a, b, c, d;
    if (scanf("%lld %lld %lld %lld %lld %lld %lld", &n1, &n2, &n3, &a, &b, &c, &d) != 7) return 1;
    long long rest = (n2 - 1) % (b + 1);
    bool first = (n1 - 1) / a % 2 == 1;
    bool second = rest % 2 == 1 || rest == b;
    bool third = (n3 - 1) % (c + d) >= std::min(c, d);
    puts(first && second && third ? "YES" : "NO");
  }
}
