# A folder of src/proto/ that has a probe.hpp is a dialogue. The preprocessor cannot include a header for each entry of
# BALEEN_DIALOGUES, so proto/all_probes.hpp and proto/all_parsers.hpp are made here.
set(generated_headers ${PROJECT_BINARY_DIR}/generated)

function(include_all header)
  file(GLOB lines RELATIVE ${PROJECT_SOURCE_DIR}/src CONFIGURE_DEPENDS ${ARGN})
  list(TRANSFORM lines REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" content "#pragma once\n\n" ${lines})
  file(CONFIGURE OUTPUT ${generated_headers}/${header} CONTENT "${content}")
endfunction()

file(GLOB probes CONFIGURE_DEPENDS src/proto/*/probe.hpp)
list(TRANSFORM probes REPLACE "probe[.]hpp$" "*parser.hpp" OUTPUT_VARIABLE parsers)
include_all(proto/all_probes.hpp ${probes})
include_all(proto/all_parsers.hpp ${parsers})
