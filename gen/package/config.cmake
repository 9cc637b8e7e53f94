# Defines Kiln::cpu, and Kiln::cuda, Kiln::rocm and Kiln::fortran if they are installed. Each is also a component.
# Also defines kiln_add_operations. Nothing is compiled here, so a project may enable any one language.

if(CMAKE_VERSION VERSION_LESS 3.13)
  set(Kiln_FOUND FALSE)
  set(Kiln_NOT_FOUND_MESSAGE "Kiln needs CMake 3.13 or later")
  return()
endif()
cmake_policy(VERSION 3.13...3.25)

# Takes out each -lNAME that this machine lacks. A program that calls nothing in it still links.
function(_kiln_keep_present result flags)
  separate_arguments(words UNIX_COMMAND "${flags}")
  set(folders ${words})
  list(FILTER folders INCLUDE REGEX "^-L")
  list(TRANSFORM folders REPLACE "^-L" "")
  foreach(language C CXX Fortran CUDA HIP)
    list(APPEND folders ${CMAKE_${language}_IMPLICIT_LINK_DIRECTORIES})
  endforeach()
  set(flags " ${flags} ")
  foreach(word IN LISTS words)
    if(word MATCHES "^-l:?(.+)")
      find_library(_kiln_found NAMES "${CMAKE_MATCH_1}" HINTS ${folders})
      if(NOT _kiln_found)
        string(REPLACE " ${word} " " " flags "${flags}")
      endif()
      unset(_kiln_found CACHE)
    endif()
  endforeach()
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

function(_kiln_add_targets)
  # Folders are relative only once the installation has moved, as a link such as /lib may have led here.
  get_filename_component(here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(installed "${_kiln_libdir}/cmake/Kiln" REALPATH)
  if(NOT here STREQUAL installed)
    file(RELATIVE_PATH to_headers "${_kiln_libdir}" "${_kiln_includedir}")
    file(RELATIVE_PATH to_programs "${_kiln_libdir}" "${_kiln_bindir}")
    get_filename_component(_kiln_libdir "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
    get_filename_component(_kiln_includedir "${_kiln_libdir}/${to_headers}" ABSOLUTE)
    get_filename_component(_kiln_bindir "${_kiln_libdir}/${to_programs}" ABSOLUTE)
  endif()
  set_property(GLOBAL PROPERTY _kiln_ops "${_kiln_bindir}/kiln-ops")

  _kiln_keep_present(optional "${_kiln_optional_libs}")
  _kiln_keep_present(for_static "${_kiln_static_libs}")
  foreach(platform IN LISTS _kiln_platforms)
    set(archive "${_kiln_libdir}/libkiln_${platform}.a")
    # Kiln's own CMakeLists.txt includes this file before the build.
    if(NOT EXISTS "${archive}" AND NOT _kiln_is_unbuilt)
      continue()
    endif()
    set(Kiln_${platform}_FOUND TRUE PARENT_SCOPE)
    if(TARGET Kiln::${platform})
      continue()
    endif()
    # One item that starts with a flag, so that CMake neither reorders it nor passes it to a device linker.
    set(libraries "-pthread ${_kiln_${platform}_libs} ${optional} ${_kiln_host_libs}")
    string(APPEND libraries " -Wl,--push-state,--as-needed ${for_static} -Wl,--pop-state")
    add_library(Kiln::${platform} STATIC IMPORTED)
    set_target_properties(Kiln::${platform} PROPERTIES
      IMPORTED_LOCATION "${archive}"
      INTERFACE_INCLUDE_DIRECTORIES "${_kiln_includedir}"
      INTERFACE_LINK_LIBRARIES "${libraries}"
      # The libraries define the same symbols. This makes it an error to link two.
      INTERFACE_KILN_PLATFORM ${platform}
      COMPATIBLE_INTERFACE_STRING KILN_PLATFORM)
  endforeach()

  # It serves every platform, so the project names one after it.
  if(_kiln_has_fortran AND (EXISTS "${_kiln_libdir}/libkiln_fortran.a" OR _kiln_is_unbuilt))
    set(Kiln_fortran_FOUND TRUE PARENT_SCOPE)
    if(NOT TARGET Kiln::fortran)
      add_library(Kiln::fortran STATIC IMPORTED)
      set_target_properties(Kiln::fortran PROPERTIES
        IMPORTED_LOCATION "${_kiln_libdir}/libkiln_fortran.a"
        INTERFACE_INCLUDE_DIRECTORIES "${_kiln_includedir}/${_kiln_modules}")
    endif()
  endif()
endfunction()

# kiln_add_operations(NAME FOLDER... [FOR cpu cuda rocm fortran]): defines NAME::cpu, or a target for each of FOR.
function(kiln_add_operations name)
  cmake_parse_arguments(PARSE_ARGV 1 own "" "" FOR)
  if(NOT own_FOR)
    set(own_FOR cpu)
  endif()
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}-operations")
  file(MAKE_DIRECTORY "${output}/include")
  set(products "${output}/include/${name}.h")
  foreach(platform IN LISTS own_FOR)
    if(NOT TARGET Kiln::${platform})
      message(FATAL_ERROR "kiln_add_operations: this Kiln has no ${platform} library")
    endif()
    list(APPEND products "${output}/lib${name}_${platform}.a")
    add_library(${name}::${platform} STATIC IMPORTED GLOBAL)
    set_target_properties(${name}::${platform} PROPERTIES
      IMPORTED_LOCATION "${output}/lib${name}_${platform}.a"
      INTERFACE_INCLUDE_DIRECTORIES "${output}/include"
      INTERFACE_LINK_LIBRARIES Kiln::${platform})
    add_dependencies(${name}::${platform} ${name}_operations)
  endforeach()
  get_property(command GLOBAL PROPERTY _kiln_ops)
  list(JOIN own_FOR , platforms)
  add_custom_target(${name}_operations
    COMMAND "${command}" --for=${platforms} "--output=${output}" ${name} ${own_UNPARSED_ARGUMENTS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" BYPRODUCTS ${products} USES_TERMINAL VERBATIM)
  if(TARGET kiln_libraries)
    add_dependencies(${name}_operations kiln_libraries)
  endif()
endfunction()

_kiln_add_targets()

foreach(_kiln_component IN LISTS Kiln_FIND_COMPONENTS)
  if(NOT Kiln_${_kiln_component}_FOUND)
    set(Kiln_${_kiln_component}_FOUND FALSE)
    if(Kiln_FIND_REQUIRED_${_kiln_component})
      set(Kiln_FOUND FALSE)
      set(Kiln_NOT_FOUND_MESSAGE
        "This Kiln has no ${_kiln_component} library. Its configure adds one with --with-cuda, --with-rocm or --with-fortran.")
    endif()
  endif()
endforeach()
