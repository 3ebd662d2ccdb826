// A plain solution: the alternating sum of each row's digits, and the XOR of their values.
#include <cstdio>
unsigned long long a, b, c;
long long k;

long long draw() {
  a <<= 19;
  a += b + c;
  a <<= 26;
  c += a + 81;
  a ^= c;
  b -= 1;
  a <<= 7;
  a >>= (b ^ c ^ 1145) & 14;
  c *= a;
  b += c;
  a |= b;
  a ^= b & c;
  return a % (k + 1);
}

int value(long long pile) {
  if (k % 2 == 0) return pile % 2;
  if (pile == k + 1) return 2;
  return pile & 1;
}

int main() {
  int cases;
  if (scanf("%d", &cases) != 1) return 1;
  while (cases-- > 0) {
    int n, m, total = 0;
    if (scanf("%lld %d %d %llu %llu %llu", &k, &n, &m, &a, &b, &c) != 6) return 1;
    for (int row = 0; row < n; row++) {
      long long pile = 0;
      for (int column = 1; column <= m; column++) {
        long long digit = k - draw();
        if (column % 2 == 1) pile += digit;
        else pile -= digit;
        if (pile >= k + 2) pile -= k + 2;
        if (pile < 0) pile += k + 2;
      }
      total ^= value(pile);
    }
    puts(total != 0 ? "YES" : "NO");
  }
}
