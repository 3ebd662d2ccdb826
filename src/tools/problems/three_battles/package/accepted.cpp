// A plain solution: a formula for each of the first two battles, and a table for the third.
#include <cstdio>
bool win[1001];

bool first(long long n, long long a) { return (n - 1) / a % 2 == 1; }

bool second(long long n, long long b) {
  long long pile = n - 1;
  if (b % 2 == 1 || pile < b) return pile % 2 == 1;
  long long rest = pile % (b + 1);
  if (rest == b) return true;
  return rest % 2 != 0;
}

bool third(int n, int c, int d) {
  win[n] = false;
  for (int cell = n - 1; cell >= 1; cell--) {
    win[cell] = false;
    if (cell + c <= n && !win[cell + c]) win[cell] = true;
    if (cell + d <= n && !win[cell + d]) win[cell] = true;
  }
  return win[1];
}

int main() {
  int cases;
  if (scanf("%d", &cases) != 1) return 1;
  for (int i = 0; i < cases; i++) {
    long long n1, n2, a, b;
    int n3, c, d;
    if (scanf("%lld %lld %d %lld %lld %d %d", &n1, &n2, &n3, &a, &b, &c, &d) != 7) return 1;
    puts(first(n1, a) && second(n2, b) && third(n3, c, d) ? "YES" : "NO");
  }
}
