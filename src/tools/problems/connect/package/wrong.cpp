// Wrong: it lets a player's own links cross, which the sample never shows.
#include <cstdio>
#include <cstdlib>
#include <vector>
struct Peg {
  int x, y;
};
struct Link {
  int from, to;
};

int side(Peg a, Peg b, Peg c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

bool crosses(Peg a, Peg b, Peg c, Peg d) {
  return side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
}

int main() {
  int n, m;
  while (scanf("%d %d", &n, &m) == 2 && n > 0) {
    std::vector<Peg> pegs(m);
    std::vector<Link> links;
    std::vector<bool> reached(m);
    for (int i = 0; i < m; i++) {
      if (scanf("%d %d", &pegs[i].x, &pegs[i].y) != 2) return 1;
      reached[i] = pegs[i].x == 0;
      for (int j = i % 2; j < i; j += 2) {
        bool linked = abs((pegs[i].x - pegs[j].x) * (pegs[i].y - pegs[j].y)) == 2;
        for (Link old : links)
          if (old.to % 2 != i % 2 && crosses(pegs[i], pegs[j], pegs[old.from], pegs[old.to]))
            linked = false;
        if (linked) links.push_back({i, j});
      }
    }
    bool won = false;
    for (int sweep = 0; sweep < m; sweep++)
      for (Link link : links)
        if (reached[link.from] || reached[link.to]) reached[link.from] = reached[link.to] = true;
    for (int i = 0; i < m; i++) won |= reached[i] && pegs[i].x == n;
    puts(won ? "yes" : "no");
  }
}
