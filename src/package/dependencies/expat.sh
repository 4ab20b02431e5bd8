# shellcheck shell=sh disable=SC2154
fetch expat
printf '#define %s\n' 'BYTEORDER 1234' 'XML_CONTEXT_BYTES 1024' 'XML_DTD 1' 'XML_GE 1' 'XML_NS 1' \
    >expat_config.h
[ "$PLATFORM" = windows ] || echo '#define HAVE_GETRANDOM 1' >>expat_config.h
for part in xmlparse xmlrole xmltok; do compile -DXML_STATIC "$source/expat/lib/$part.c"; done
archive expat
headers "$source/expat/lib/expat.h" "$source/expat/lib/expat_external.h"
