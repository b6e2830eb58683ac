// What the programs share in reading their flags.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "dpchaos/errors.hpp"
#include "text/text.hpp"

namespace dpchaos::command {

/// CLI11 would read 010 as eight.
inline CLI::Validator whole_number(std::size_t least, std::size_t most) {
  const auto normalise = [=](std::string& text) {
    text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
    const bool digits = !text.empty() && text.size() < 10 &&
                        text.find_first_not_of("0123456789") == std::string::npos;
    return digits && std::stoul(text) >= least && std::stoul(text) <= most
               ? ""
               : fmt::format("must be a whole number from {} to {}", least, most);
  };
  return {normalise, ""};
}

/// Throws InputError with a suggestion if the line has a command or a flag that does not exist.
inline void refuse_unknown_words(const CLI::App& program) {
  const bool has_command = !program.get_subcommands().empty();
  const CLI::App& app = has_command ? *program.get_subcommands()[0] : program;
  detail::Names flags;
  detail::Names commands;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) flags.push_back("--" + name);
  }
  for (const CLI::App* each : app.get_subcommands({})) commands.push_back(each->get_name());
  for (const std::string& extra : app.remaining()) {
    const bool is_flag = extra.starts_with('-') && extra != "--";
    if (!is_flag && commands.empty()) continue;
    const std::string word = extra.substr(0, extra.find('='));
    throw InputError(fmt::format("there is no {} {}; {}", is_flag ? "flag" : "command",
                                 detail::in_quotes(word),
                                 detail::suggestion(word, is_flag ? flags : commands)));
  }
}

/// False if it has answered --help or --version.
inline bool parse(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return true;
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& error) {
    refuse_unknown_words(app);
    throw InputError(fmt::format("{}; see --help", error.what()));
  }
}

}  // namespace dpchaos::command
