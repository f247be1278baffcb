// Linked, with --wrap=fopen, into the simulator of a design that reads files.
// Verilator only warns of a missing file, and would read one anywhere on the machine, which no digest covers.
#include <cstdio>
#include <cstdlib>
#include <string>

extern "C" FILE* __real_fopen(const char* path, const char* mode);

extern "C" FILE* __wrap_fopen(const char* path, const char* mode) {
  const bool outside = path[0] == '/' || ("/" + std::string(path)).find("/../") != std::string::npos;
  FILE* file = outside ? nullptr : __real_fopen(path, mode);
  if (file == nullptr && mode[0] == 'r') {
    std::fprintf(stderr, "%%Error: the design reads \"%s\", which is not one of its files\n", path);
    std::exit(1);
  }
  return file;
}
