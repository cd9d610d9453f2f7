"""What an instructor does before a class hands anything in.

scaffold         `lingrade init`
new              `lingrade new`, which copies starter/
split/           `lingrade split`
build/           release/ and solutions/ from source/
student_check/   what students run to check their work, which the build packs into release/
exam/            dealing and printing papers
check/           proving the suites
demo/            a made-up class
"""
