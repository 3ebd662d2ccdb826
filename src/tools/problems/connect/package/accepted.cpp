// A plain solution with a crossing table written out, bounds checks, and a breadth-first search.
#include <cstdio>
#include <cstring>
const int DX[8] = {1, 2, 2, 1, -1, -2, -2, -1};
const int DY[8] = {2, 1, -1, -2, -2, -1, 1, 2};
// For a link of (1, 2) from the origin: both ends of each link that crosses it.
const int CROSS[9][4] = {{-1, 0, 1, 1}, {-1, 1, 1, 0}, {-1, 2, 1, 1}, {0, 1, 1, -1}, {0, 1, 2, 0},
                         {0, 1, 2, 2},  {0, 2, 1, 0},  {0, 2, 2, 1},  {0, 3, 1, 1}};
int n, colour[21][21], queue[441][2];
bool joined[21][21][21][21], seen[21][21];

bool inside(int x, int y) { return x >= 0 && x <= n && y >= 0 && y <= n; }

bool blocked(int x, int y, int dx, int dy) {
  int sx = dx > 0 ? 1 : -1, sy = dy > 0 ? 1 : -1;
  bool steep = dx == sx;
  for (int i = 0; i < 9; i++) {
    const int* c = CROSS[i];
    int ax = x + sx * (steep ? c[0] : c[1]), ay = y + sy * (steep ? c[1] : c[0]);
    int bx = x + sx * (steep ? c[2] : c[3]), by = y + sy * (steep ? c[3] : c[2]);
    if (ax < 0 || ay < 0 || ax > n || ay > n) continue;
    if (bx < 0 || by < 0 || bx > n || by > n) continue;
    if (joined[ax][ay][bx][by]) return true;
  }
  return false;
}

bool connected() {
  memset(seen, 0, sizeof seen);
  int head = 0, tail = 0;
  for (int y = 1; y < n; y++)
    if (colour[0][y] == 1) queue[tail][0] = 0, queue[tail++][1] = y, seen[0][y] = true;
  while (head < tail) {
    int x = queue[head][0], y = queue[head++][1];
    if (x == n) return true;
    for (int d = 0; d < 8; d++) {
      int u = x + DX[d], v = y + DY[d];
      if (inside(u, v) && joined[x][y][u][v] && !seen[u][v])
        queue[tail][0] = u, queue[tail++][1] = v, seen[u][v] = true;
    }
  }
  return false;
}

int main() {
  int m;
  while (scanf("%d %d", &n, &m) == 2 && n > 0) {
    memset(colour, 0, sizeof colour);
    memset(joined, 0, sizeof joined);
    bool before = false;
    for (int i = 0; i < m; i++) {
      int x, y;
      if (scanf("%d %d", &x, &y) != 2) return 1;
      if (i == m - 1) before = connected();
      colour[x][y] = 1 + i % 2;
      for (int d = 0; d < 8; d++) {
        int u = x + DX[d], v = y + DY[d];
        if (u < 0 || u > n || v < 0 || v > n) continue;
        if (colour[u][v] == colour[x][y] && !blocked(x, y, DX[d], DY[d]))
          joined[x][y][u][v] = joined[u][v][x][y] = true;
      }
    }
    puts(!before && connected() ? "yes" : "no");
  }
}
