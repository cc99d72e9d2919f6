# Copy to .gitlab-ci.yml. Set the CI/CD variable GRADER_SOURCE to the address of the grader's wheel
# for Linux, or to git+ and the address of its repository.
check:
  image: python:3.12
  script:
    - pip install "${GRADER_SOURCE:?set this CI/CD variable}"
    - grader check tikkupeli --report junit=junit.xml --fail-under 250
  artifacts:
    when: always
    reports:
      junit: junit.xml
