/* Usage: PROGRAM gles2|gles3|compatibility|core [GOOGLETEST OPTION]... */
#include "fixture.hpp"

#include <map>

int main(int argc, char **argv) {
    const std::map<std::string, int> profiles = {{"gles2", CLGL_PROFILE_GLES2},
                                                 {"gles3", CLGL_PROFILE_GLES3},
                                                 {"compatibility", CLGL_PROFILE_COMPATIBILITY},
                                                 {"core", CLGL_PROFILE_CORE}};
    GTEST_FLAG_SET(filter, "-*Mode.*");
    testing::InitGoogleTest(&argc, argv);
    if (argc != 2 || !profiles.count(argv[1])) {
        fputs("Name one kind of context: gles2, gles3, compatibility or core\n", stderr);
        return 2;
    }
    profile = profiles.at(argv[1]);
    /* To GoogleTest, a filter that matches nothing is a pass. */
    return RUN_ALL_TESTS() || testing::UnitTest::GetInstance()->test_to_run_count() == 0;
}
