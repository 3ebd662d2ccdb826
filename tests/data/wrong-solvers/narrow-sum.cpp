// A solver of shooting range that keeps a row's alternating sum in an int if k is at most 2 * 10^9.
#include <cstdint>
#include <cstdio>

unsigned long long a, b, c, k, rows, columns;

unsigned long long draw() {
  a <<= 19, a += b + c, a <<= 26, c += a + 81, a ^= c, b -= 1;
  a <<= 7, a >>= (b ^ c ^ 1145) & 14;
  c *= a, b += c, a |= b, a ^= b & c;
  return a % (k + 1);
}

int main() {
  int cases = 0;
  if (scanf("%d", &cases) != 1) return 1;
  while (cases-- && scanf("%llu %llu %llu %llu %llu %llu", &k, &rows, &columns, &a, &b, &c) == 6) {
    int total = 0;
    for (unsigned long long row = 0; row < rows; row++) {
      __int128 sum = 0, period = k + 2;
      for (unsigned long long column = 0; column < columns; column++) {
        __int128 digit = k - draw();
        sum += column % 2 ? -digit : digit;
      }
      if (k <= 2000000000) sum = (int32_t)sum;
      unsigned long long pile = (sum % period + period) % period;
      total ^= k % 2 && pile == k + 1 ? 2 : pile % 2;
    }
    puts(total ? "YES" : "NO");
  }
}
