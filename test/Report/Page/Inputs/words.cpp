// A source with headers, templates and functions for a page to list.
#include <map>
#include <string>

int countWord(std::map<std::string, int> &Counts, const std::string &Word) {
  return ++Counts[Word];
}
