#include "harness.h"
#include "table.h"

void pmmlc::fuzz::check(std::string_view input) { check_table(input, false); }
