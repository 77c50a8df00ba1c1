#include "document/StockFile.h"
#include "document/Flags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace explorer {

/// lit would take a RUN line in any comment for one more command.
static std::string withoutCommand(StringRef line) {
  std::string text = line.str();
  size_t comment = 0;
  for (bool isQuoted = false; comment < line.size(); ++comment) {
    if (!isQuoted && line.substr(comment).starts_with("//"))
      break;
    if (line[comment] == '"')
      isQuoted = !isQuoted;
    else if (isQuoted && line[comment] == '\\')
      ++comment;
  }
  for (size_t at = comment; (at = text.find("RUN:", at)) != std::string::npos;)
    text[at + 3] = ' ';
  return text;
}

std::string stockFile(ArrayRef<std::string> commands, StringRef remark,
                      StringRef ir, ArrayRef<File> files) {
  std::string text;
  for (std::string command : commands) {
    // A line break in an option's value would end the comment.
    replace(command, '\n', ' ');
    text += "// RUN: " + command + "\n";
  }
  text += ("// " + remark + " with MLIR " LLVM_VERSION_STRING ".\n").str();
  for (StringRef line : split(ir, '\n'))
    text += "\n" + withoutCommand(line);
  for (const File &file : files) {
    text += "\n// Save the rest, uncommented and in a new folder, as ";
    text += join(split(file.name, '\n'), " ") + ":\n";
    for (StringRef line : split(StringRef(file.text).trim(), '\n'))
      text += withoutCommand(("// " + line).str()) + "\n";
  }
  return text;
}

std::string stockCommand(std::vector<std::string> arguments,
                         const Document &document) {
  if (std::string flag = "--irdl-file=" + dialectFile.str();
      !dialectOf(document).empty() && !is_contained(arguments, flag))
    arguments.push_back(flag);
  return StringRef("mlir-opt %s " + joinFlags(arguments)).rtrim().str();
}

} // namespace explorer
