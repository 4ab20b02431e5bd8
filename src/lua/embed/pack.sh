#!/bin/sh
# Prints the C that holds the given Lua files of src/: see modules.h.
set -eu

echo '#include "lua/embed/modules.h"'
number=0
for file; do
  echo "static const unsigned char TEXT_$((number += 1))[] = {"
  od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
  echo '};'
done

echo 'const wits_packed_module wits_packed_modules[] = {'
number=0
for file; do
  path=${file#src/}
  name=$(echo "$path" | sed 's/\.lua$//; s,/init$,,; s,/,.,g')
  text=TEXT_$((number += 1))
  echo "    {\"$name\", \"@<libwits>/$path\", $text, sizeof $text},"
done
echo '    {0},'
echo '};'
