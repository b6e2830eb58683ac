#include "config/config.hpp"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "config/declarations.hpp"
#include "config/limits.hpp"
#include "config/reading.hpp"
#include "dpchaos/errors.hpp"
#include "numeric/default_arithmetic.hpp"
#include "text/numbers.hpp"

namespace dpchaos::detail {
namespace {

bool any_value(const YamlNode* node, bool (*has_it)(const std::string&)) {
  return node != nullptr &&
         (has_it(node->text) || std::ranges::any_of(node->children, [&](const YamlNode& child) {
            return any_value(&child, has_it);
          }));
}

std::string angles_as_typed(const YamlNode& tree, const Run& run) {
  const auto in_starts = [&](bool (*has_it)(const std::string&)) {
    const YamlNode* list = tree.find("starts");
    return (list != nullptr && list->kind != YamlNode::Kind::text && any_value(list, has_it)) ||
           std::ranges::any_of(std::array{"start", "sweep", "cases"},
                               [&](const char* key) { return any_value(tree.find(key), has_it); });
  };
  return run.table.has_degrees || in_starts(mentions_degrees) ? "deg"
         : in_starts(mentions_pi)                             ? "pi"
                                                              : "";
}

Config read_config(const std::string& yaml, const std::string& source, const Names& overrides,
                   const Origin& origin, Remarks& remarks) {
  if (yaml.size() > limits::config_bytes && !origin.stored && !origin.resolved) {
    throw InputError(
        fmt::format("{}: a config can have at most {} MiB", source, limits::config_bytes >> 20U));
  }
  YamlNode tree = parse_yaml(
      yaml, source, origin.has_lines,
      origin.stored || origin.resolved ? limits::stored_config_nodes : limits::config_nodes);
  spell_out_measures(tree);
  for (const std::string& assignment : overrides) apply_override(tree, assignment);

  Config config;
  const Field root(tree, remarks);
  if (root.is(YamlNode::Kind::null)) root.refuse("is empty");
  root.allow_keys(config_keys().key_names());
  read_starts(root, origin, config);
  // A stored config has been checked, perhaps by looser rules, and may lack its table.
  if (!origin.stored) check_starts(root, config.run);
  read_measuring(root, config.run);
  if (origin.stored) {
    // A checked result says so.
    if (!root["verify"]) config.run.verify = Verify::of(Verify::Mode::no);
    check_sizes(root, config.run);
  } else {
    check_measuring(root, config.run);
    doubt_likely_degrees(root, config.run);
    doubt_omissions(root, config.run);
  }
  config.run.angles = angles_as_typed(tree, config.run);
  return config;
}

/// The doubts about a config that dpchaos has stored, and that must run as it did. None for others.
Names accepted_doubts(const std::string& yaml, const std::string& source, const Origin& origin) {
  try {
    Remarks remarks;
    const Config config = read_config(yaml, source, {}, origin, remarks);
    // Releases 1 and 2 left out a `verify` that was not given.
    const std::string resolved = resolved_yaml(config.run);
    const bool is_ours =
        yaml == resolved || yaml == resolved.substr(0, resolved.rfind("verify: auto"));
    return origin.stored || origin.resolved || is_ours ? remarks.doubts : Names();
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

Config parse_config(const std::string& yaml, const std::string& source, const Names& overrides,
                    const Origin& origin) {
  const DefaultArithmetic arithmetic;
  Remarks remarks;
  Config config = read_config(yaml, source, overrides, origin, remarks);
  config.warnings = std::move(remarks.warnings);
  const Names accepted = remarks.doubts.empty() ? Names() : accepted_doubts(yaml, source, origin);
  for (const std::string& doubt : remarks.doubts) {
    if (std::ranges::count(accepted, doubt) == 0) throw InputError(doubt);
    config.warnings.push_back(doubt);
  }
  return config;
}

Config load_config(const std::filesystem::path& path, const Names& overrides,
                   const Origin& origin) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::string piece(1U << 16U, '\0'); file && text.size() <= limits::config_bytes;) {
    file.read(piece.data(), std::ssize(piece));
    text.append(piece, 0, static_cast<std::size_t>(file.gcount()));
  }
  if (!file.is_open() || file.bad()) {
    throw InputError(fmt::format("cannot read {}: {}{}", path.string(), std::strerror(errno),
                                 path.parent_path() == "configs"
                                     ? "; dpchaos examples --all writes the ready configs there"
                                     : ""));
  }
  Origin beside = origin;
  beside.folder = path.parent_path();
  Config config = parse_config(text, path.string(), overrides, beside);
  config.files.push_back(path);
  return config;
}

}  // namespace dpchaos::detail
