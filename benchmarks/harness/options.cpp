#include "harness/options.hpp"

#include <algorithm>
#include <charconv>
#include <concepts>
#include <sstream>
#include <stdexcept>
#include <string_view>

namespace bench {

const char *const usage = R"(Usage: batched_linalg_benchmark [--option value]...

Times every combination of the comma-separated lists, in ns per matrix, and checks the results.

  --routine LIST      names, or all (default: the headline routines)
  --interface LIST    batch, host, thread, static, fixed, wrapper, team, lanes, or all
  --shape LIST        n, first:last or MxN (default 3,4,8,16,32,64 and the compile-time shapes);
                      n means n x n, or 2n x n for least squares
  --precision LIST    double, float, or all (default double)
  --layout LIST       left, right, columns, strided (default: those that suit the interface)
  --rhs LIST          right-hand sides (default 1)
  --count LIST        matrices in a batch (default auto)
  --input LIST        random, clustered, rank-deficient (default random)
  --team-size LIST    threads of the team interface, or auto (default 32,auto; on a CPU auto)
  --lanes LIST        vector length of the lanes interface (default auto)
  --scratch LIST      scratch level; 0 gives way to 1 where it is too small (default 0)
  --peers LIST        names, or none (default all)
  --threads N         CPU threads (default 1)
  --milliseconds N    time spent sampling each figure (default 100 on a CPU, 20 on a GPU)
  --csv FILE          also write the table there
)";

namespace {

[[noreturn]] void reject(const std::string &text, const std::string &expected) {
  throw std::invalid_argument("expected " + expected + ", not '" + text + "'");
}

std::vector<std::string> split(const std::string &text, char separator = ',') {
  std::vector<std::string> items;
  std::istringstream stream(text + separator);
  for (std::string item; std::getline(stream, item, separator);) items.push_back(item);
  return items;
}

template <std::invocable<std::string> Parse>
auto parse_list(const std::string &text, Parse parse) {
  std::vector<decltype(parse(text))> values;
  for (const std::string &item : split(text)) values.push_back(parse(item));
  return values;
}

int positive(const std::string &text) {
  int value = 0;
  const char *const last = text.data() + text.size();
  if (std::from_chars(text.data(), last, value).ptr != last || value < 1) {
    reject(text, "a positive integer");
  }
  return value;
}

int positive_or_auto(const std::string &text) {
  return text == "auto" ? automatic : positive(text);
}

/// The position of each item in `names`, as a Choice.
template <std::regular Choice>
std::vector<Choice> parse_choices(const std::string &text,
                                  std::span<const std::string_view> names) {
  return parse_list(text, [names](const std::string &item) {
    const auto found = std::find(names.begin(), names.end(), item);
    if (found == names.end()) reject(item, "one of the values that --help lists");
    return static_cast<Choice>(found - names.begin());
  });
}

std::vector<Shape> parse_shapes(const std::string &text) {
  std::vector<Shape> shapes;
  for (const std::string &item : split(text)) {
    const auto sides = split(item, 'x');
    const auto range = split(item, ':');
    if (sides.size() == 2) {
      shapes.push_back({positive(sides[0]), positive(sides[1])});
      continue;
    }
    const int first = positive(range.front());
    const int last = positive(range.back());
    if (range.size() > 2 || first > last) reject(item, "n, first:last or MxN");
    for (int n = first; n <= last; ++n) shapes.push_back({0, n});
  }
  return shapes;
}

void set_option(Options &options, const std::string &name, const std::string &value) {
  constexpr std::array<std::string_view, 2> levels{"0", "1"};
  // clang-format off
  if (name == "--routine") options.routines = split(value);
  else if (name == "--interface") options.interfaces = split(value);
  else if (name == "--shape") options.shapes = parse_shapes(value);
  else if (name == "--precision") options.precisions = split(value);
  else if (name == "--layout") options.layouts = parse_choices<Layout>(value, layout_names);
  else if (name == "--rhs") options.rhs_counts = parse_list(value, positive);
  else if (name == "--count") options.counts = parse_list(value, positive_or_auto);
  else if (name == "--input") options.inputs = parse_choices<Input>(value, input_names);
  else if (name == "--team-size") options.team_sizes = parse_list(value, positive_or_auto);
  else if (name == "--lanes") options.vector_lengths = parse_list(value, positive_or_auto);
  else if (name == "--scratch") options.scratch_levels = parse_choices<int>(value, levels);
  else if (name == "--peers") options.peers = split(value);
  else if (name == "--threads") options.threads = positive(value);
  else if (name == "--milliseconds") options.milliseconds = positive(value);
  else if (name == "--csv") options.csv_path = value;
  else reject(name, "an option that --help lists");
  // clang-format on
}

}  // namespace

Options parse_options(std::span<char *const> arguments) {
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string name = *next++;
    if (name == "--help") {
      options.help = true;
    } else if (next == arguments.end()) {
      reject(name, "an option and its value");
    } else {
      set_option(options, name, *next++);
    }
  }
  return options;
}

}  // namespace bench
