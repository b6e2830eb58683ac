#include "config/yaml_tree.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "config/limits.hpp"
#include "dpchaos/errors.hpp"
#include "text/text.hpp"

namespace dpchaos::detail {
namespace {

using Kind = YamlNode::Kind;

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// The columns between the end of one value and the next place on the same line; else -1.
int gap(const YamlNode& left, const Place& right) {
  if (left.kind != Kind::text || left.place.line != right.line) return -1;
  return right.column - left.place.column - static_cast<int>(left.text.size());
}

/// Whether two values are what YAML makes of a number with a decimal comma, such as -0,5.
bool split_by_comma(const YamlNode& left, const std::string& right, const Place& right_place) {
  const std::string_view whole = left.text;
  return gap(left, right_place) == 1 && is_digits(whole.substr(whole.starts_with('-') ? 1 : 0)) &&
         is_digits(right.substr(0, 1)) && right.find('.') == std::string::npos;
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(const std::string& source, bool has_lines, std::size_t most_nodes)
      : source_(std::make_shared<const std::string>(source)),
        has_lines_(has_lines),
        most_nodes_(most_nodes) {
    root.place = place_of(YAML::Mark());
  }

  YamlNode root;

  /// A flag's places keep their columns under line 0, for finding decimal commas.
  [[nodiscard]] Place place_of(const YAML::Mark& mark) const {
    return {source_, has_lines_ ? std::max(mark.line, 0) + 1 : 0, std::max(mark.column, 0) + 1};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // After a stray comma the parser reports empty documents without end.
    if (++documents_ > 100) place_of(mark).refuse("this is not valid YAML");
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({.place = place_of(mark)}, anchor, spend(mark, 1));
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    // A scalar without quotes or a tag of its own has the tag "?".
    const bool merges = value == "<<" && (tag == "?" || tag.ends_with(":merge"));
    add({.kind = Kind::text, .place = place_of(mark), .text = value, .is_merge_key = merges},
        anchor, spend(mark, 1 + value.size() / 32));
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      place_of(mark).refuse("this alias refers to something that contains it");
    spend(mark, found->second.cost);
    check_depth(mark, height(found->second.node));
    add(found->second.node, YAML::NullAnchor, 0);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override {
    refuse_decimal_commas(open_.back().node.children);
    close();
  }
  void OnMapEnd() override {
    pair_up(open_.back().node);
    close();
  }

 private:
  struct Entry {
    YamlNode node;
    YAML::anchor_t anchor = 0;
    std::size_t cost = 0;  ///< While it is open, what had been spent before it.
  };

  static std::size_t height(const YamlNode& node) {
    std::size_t below = 0;
    for (const YamlNode& child : node.children) below = std::max(below, height(child));
    return below + 1;
  }

  void check_depth(const YAML::Mark& mark, std::size_t added) const {
    if (open_.size() + added <= limits::config_depth) return;
    place_of(mark).refuse(
        fmt::format("the config is nested more than {} deep", limits::config_depth));
  }

  std::size_t spend(const YAML::Mark& mark, std::size_t cost) {
    if ((spent_ += cost) <= most_nodes_) return cost;
    place_of(mark).refuse("with its aliases expanded, the config has more than " +
                          counted(static_cast<double>(most_nodes_), "value"));
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(mark, 1);
    open_.push_back({{kind, place_of(mark)}, anchor, spent_});
    spend(mark, 1);
  }

  void close() {
    Entry entry = std::move(open_.back());
    open_.pop_back();
    add(std::move(entry.node), entry.anchor, spent_ - entry.cost);
  }

  void add(YamlNode node, YAML::anchor_t anchor, std::size_t cost) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = {node, anchor, cost};
    if (!open_.empty()) {
      open_.back().node.children.push_back(std::move(node));
    } else if (node.kind != Kind::null) {
      if (root.kind != Kind::null)
        node.place.refuse("a second YAML document begins here; a config is one");
      root = std::move(node);
    }
  }

  /// [1,2,3] is three numbers, but in [0,5, 1,5] the tight commas are decimal ones.
  static void refuse_decimal_commas(const std::vector<YamlNode>& items) {
    const YamlNode* tight = nullptr;
    bool spaced = false;
    for (std::size_t i = 1; i < items.size(); ++i) {
      spaced = spaced || gap(items[i - 1], items[i].place) > 1;
      if (tight == nullptr && split_by_comma(items[i - 1], items[i].text, items[i].place))
        tight = &items[i - 1];
    }
    if (tight == nullptr || !spaced) return;
    tight->place.refuse(
        fmt::format("the comma in {} is ambiguous; write a decimal point, or a space after each "
                    "comma of a list",
                    in_quotes(tight->text + "," + (tight + 1)->text)));
  }

  /// Turns key, value, key, value into children that know their keys.
  static void pair_up(YamlNode& map) {
    std::vector<YamlNode> flat = std::exchange(map.children, {});
    std::vector<YamlNode> merged;
    std::map<std::string, int> lines;
    for (std::size_t i = 0; i + 1 < flat.size(); i += 2) {
      const YamlNode& key = flat[i];
      YamlNode& value = flat[i + 1];
      if (key.kind != Kind::text) key.place.refuse("a key must be a name");
      if (i + 3 < flat.size() && flat[i + 3].kind == Kind::null &&
          split_by_comma(value, flat[i + 2].text, flat[i + 2].place)) {
        value.text += "," + flat[i + 2].text;  // The number's reader then names the comma.
        flat.erase(flat.begin() + static_cast<std::ptrdiff_t>(i + 2),
                   flat.begin() + static_cast<std::ptrdiff_t>(i + 4));
      }
      if (const auto [first, added] =
              lines.emplace(key.is_merge_key ? "\n<<" : key.text, key.place.line);
          !added) {
        key.place.refuse(fmt::format(
            "duplicate key {}{}", in_quotes(key.text),
            first->second > 0 ? fmt::format("; it is also on line {}", first->second) : ""));
      }
      value.key = key.text;
      value.key_place = key.place;
      if (value.kind == Kind::null) value.place = key.place;  // yaml-cpp marks the next token.
      if (!key.is_merge_key) {
        map.children.push_back(std::move(value));
      } else if (value.kind == Kind::list) {
        merged = std::move(value.children);
      } else {
        merged.push_back(std::move(value));
      }
    }
    for (YamlNode& other : merged) {
      if (other.kind != Kind::map) other.place.refuse("<< takes a map or a list of maps");
      for (YamlNode& child : other.children) {
        if (lines.emplace(child.key, 0).second) map.children.push_back(std::move(child));
      }
    }
  }

  std::shared_ptr<const std::string> source_;
  bool has_lines_;
  std::size_t most_nodes_;
  std::vector<Entry> open_;
  std::map<YAML::anchor_t, Entry> anchors_;
  std::size_t spent_ = 0;
  int documents_ = 0;
};

}  // namespace

std::string Place::say(const std::string& message) const {
  if (line == 0) return fmt::format("{}: {}", *source, message);
  return fmt::format("{}:{}:{}: {}", *source, line, column, message);
}

void Place::refuse(const std::string& message) const { throw InputError(say(message)); }

const YamlNode* YamlNode::find(const std::string& name) const {
  const auto found = std::ranges::find(children, name, &YamlNode::key);
  return kind != Kind::map || found == children.end() ? nullptr : &*found;
}

YamlNode* YamlNode::find(const std::string& name) {
  return const_cast<YamlNode*>(std::as_const(*this).find(name));
}

YamlNode& YamlNode::find_or_add(const std::string& name, const Place& where) {
  kind = Kind::map;
  if (YamlNode* found = find(name)) return *found;
  return children.emplace_back(YamlNode{.place = where, .key = name, .key_place = where});
}

YamlNode parse_yaml(const std::string& text, const std::string& source, bool has_lines,
                    std::size_t most_nodes) {
  TreeBuilder builder(source, has_lines, most_nodes);
  // YAML allows lines that end in CR alone, and yaml-cpp does not.
  std::string lines = text;
  if (text.find('\n') == std::string::npos) std::ranges::replace(lines, '\r', '\n');
  std::istringstream stream(lines);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const auto has = [&](const char* part) { return lines.find(part) != std::string::npos; };
    const char* hint = has("\n\t")       ? "; indent with spaces, not tabs"
                       : has("\xc2\xa0") ? "; replace the no-break spaces with ordinary ones"
                       : has("```")      ? "; remove the ``` lines around it"
                                         : "";
    builder.place_of(error.mark)
        .refuse(fmt::format("this is not valid YAML: {}{}", in_quotes(error.msg), hint));
  }
  return std::move(builder.root);
}

}  // namespace dpchaos::detail
