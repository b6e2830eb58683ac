#include "store/signature.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "numeric/checksum.hpp"
#include "process/system.hpp"
#include "store/bytes.hpp"

namespace dpchaos::detail {

namespace fs = std::filesystem;

namespace {

constexpr const char* signature_attribute = "user.dpchaos";

std::string big_endian(std::size_t number) {
  return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U),
          static_cast<char>(number >> 8U), static_cast<char>(number)};
}

struct CommentFormat {
  std::string_view ending;
  /// The comment goes before the last place that has these bytes, or else at the end.
  std::string_view closing;
  std::string (*comment)(const std::string& text);
};

constexpr std::array comment_formats{
    CommentFormat{".png", std::string_view("\0\0\0\0IEND", 8),
                  [](const std::string& text) {
                    const std::string chunk = std::string("tEXtComment") + '\0' + text;
                    return big_endian(chunk.size() - 4) + chunk + big_endian(checksum(chunk));
                  }},
    CommentFormat{".gif", ";",
                  [](const std::string& text) {
                    return "\x21\xfe" + (static_cast<char>(text.size()) + text) + '\0';
                  }},
    CommentFormat{
        ".mp4", "",
        [](const std::string& text) { return big_endian(8 + text.size()) + "free" + text; }},
    CommentFormat{".pdf", "startxref", [](const std::string& text) { return "%" + text + "\n"; }},
    CommentFormat{".svg", "", [](const std::string& text) { return "<!--" + text + "-->\n"; }},
    CommentFormat{".html", "", [](const std::string& text) { return "<!--" + text + "-->\n"; }}};

const CommentFormat* comment_format(const std::string& ending) {
  const auto found = std::ranges::find(comment_formats, ending, &CommentFormat::ending);
  return found == comment_formats.end() ? nullptr : &*found;
}

/// For the first `size` bytes. Its length is always the same.
std::string signature_of(const ByteSource& read, std::uint64_t size) {
  return fmt::format(" Written by dpchaos, CRC-32 {:08x} ", checksum_of(read, 0, size));
}

std::uint64_t closing_place(const fs::path& path, const CommentFormat& format) {
  constexpr std::uint64_t longest = 64;
  const std::uint64_t first = std::max<std::uint64_t>(fs::file_size(path), longest) - longest;
  const std::string tail = bytes_of(path)(first, longest);
  return first + std::min(tail.rfind(format.closing), tail.size());
}

/// An image had the header of its zlib stream in a chunk of its own. A figure shows only that
/// matplotlib drew it, so it must also have the name that `plot` gave it.
bool is_unsigned_picture(const fs::path& path) {
  const std::string head = bytes_of(path)(0, 128);
  const auto has = [&](std::string_view bytes) { return head.find(bytes) != std::string::npos; };
  return has("\2IDAT\x78\1") ||
         (path.string().ends_with(".figure.png") && has("Matplotlib version"));
}

}  // namespace

bool sign(const fs::path& path, const std::string& ending) {
  const ByteSource read = bytes_of(path);
  if (const CommentFormat* format = comment_format(ending)) {
    const std::uint64_t place = closing_place(path, *format);
    return write_tail(path, place, format->comment(signature_of(read, place)) + read(place, 64));
  }
  // On a file system without such attributes, the next table of this name needs --force.
  set_file_attribute(path, signature_attribute, signature_of(read, fs::file_size(path)));
  return true;
}

bool is_signed(const fs::path& path, const std::string& ending) {
  const ByteSource read = bytes_of(path);
  std::string found = signature_of(read, 0);
  if (const CommentFormat* format = comment_format(ending)) {
    const std::uint64_t size = format->comment(found).size();
    const std::uint64_t place = std::max(closing_place(path, *format), size) - size;
    found = read(place, size);
    if (found.find("dpchaos") == std::string::npos) return is_unsigned_picture(path);
    return found == format->comment(signature_of(read, place));
  }
  found = file_attribute(path, signature_attribute);
  return !found.empty() && found == signature_of(read, fs::file_size(path));
}

}  // namespace dpchaos::detail
