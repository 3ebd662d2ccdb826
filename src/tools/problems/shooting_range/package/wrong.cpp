// Wrong: it counts the moves as if there were no carries.
#include <cstdio>

int main() {
  int cases;
  if (scanf("%d", &cases) != 1) return 1;
  while (cases-- > 0) {
    unsigned long long k, n, m, a, b, c, moves = 0;
    if (scanf("%llu %llu %llu %llu %llu %llu", &k, &n, &m, &a, &b, &c) != 6) return 1;
    for (unsigned long long cell = 0; cell < n * m; cell++) {
      a = ((a << 19) + b + c) << 26;
      c += a + 81;
      b -= 1;
      a = (a ^ c) << 7 >> ((b ^ c ^ 1145) & 14);
      c *= a;
      b += c;
      a = (a | b) ^ (b & c);
      moves += k - a % (k + 1);
    }
    puts(moves % 2 == 1 ? "YES" : "NO");
  }
}
