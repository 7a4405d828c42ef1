# A project outside PhaseTime. LANGUAGE is C or CXX; LINK names the target.
cmake_minimum_required(VERSION 3.20)
project(Consumer LANGUAGES ${LANGUAGE})

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(PhaseTime GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(PhaseTime)
else()
  find_package(PhaseTime 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(consumer ${SOURCE})
target_link_libraries(consumer PRIVATE ${LINK_FIRST} PhaseTime::${LINK})
