# Gives MCUboot the application's CONFIG_FALCONET_SIGNING_KEY, and checks the two against each other.
#
# Sysbuild configures MCUboot first, when that key is not yet known. So MCUboot starts with the key
# of the last run. If the application names another, MCUboot is configured once more.

function(${SYSBUILD_CURRENT_MODULE_NAME}_pre_cmake)
    if(TARGET mcuboot AND EXISTS "${FALCONET_LAST_KEY}")
        set_config_string(mcuboot CONFIG_FALCONET_SIGNING_KEY "${FALCONET_LAST_KEY}")
    elseif(FALCONET_LAST_KEY)
        file(REMOVE "${CMAKE_BINARY_DIR}/mcuboot/zephyr/.config")
        set(FALCONET_LAST_KEY "" CACHE INTERNAL "")
    endif()
endfunction()

function(${SYSBUILD_CURRENT_MODULE_NAME}_post_cmake)
    cmake_parse_arguments(GIVEN "" "" IMAGES ${ARGN})
    if(NOT TARGET mcuboot)
        return()
    endif()

    set(key_file "${CMAKE_BINARY_DIR}/${DEFAULT_IMAGE}/falconet-keys.txt")
    file(GLOB settings "${APP_DIR}/*.conf" "${APP_DIR}/boards/*.conf")
    file(STRINGS "${key_file}" key ENCODING UTF-8)
    if(key)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${settings})
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${key_file}")
    if(NOT "${key}" STREQUAL "${FALCONET_LAST_KEY}")
        set(folder "${CMAKE_BINARY_DIR}/mcuboot")
        file(READ "${folder}/zephyr/.config.sysbuild" forced)
        string(REGEX REPLACE "CONFIG_FALCONET_SIGNING_KEY=[^\n]*\n" "" forced "${forced}")
        file(WRITE "${folder}/zephyr/.config.sysbuild" "${forced}CONFIG_FALCONET_SIGNING_KEY=\"${key}\"\n")
        file(REMOVE "${folder}/zephyr/.config")
        message(STATUS "Falconet: configuring MCUboot again, with the application's key")
        execute_process(COMMAND "${CMAKE_COMMAND}" . WORKING_DIRECTORY "${folder}" COMMAND_ERROR_IS_FATAL ANY)
        set(FALCONET_LAST_KEY "${key}" CACHE INTERNAL "")
    endif()

    # Zephyr's devicetree package opens each image's edt.pickle.
    add_custom_target(falconet_check ALL VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${ZEPHYR_BASE}/scripts/dts/python-devicetree/src"
            "${PYTHON_EXECUTABLE}" -B "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check.py"
            ${DEFAULT_IMAGE} ${GIVEN_IMAGES}
        COMMENT "Checking that MCUboot would start the application"
        WORKING_DIRECTORY "${CMAKE_BINARY_DIR}")
    add_dependencies(falconet_check ${GIVEN_IMAGES})
endfunction()
