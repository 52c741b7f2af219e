# A suite of the CTS's shape that knows nothing of us. Its own helpers say so when they are called.
cmake_minimum_required(VERSION 3.12)
project(Suite LANGUAGES CXX)
if(WITH_TESTS)
    add_subdirectory(tests)
endif()
