# Every target first installs what it lacks. CMakePresets.json defines the builds.

export PATH := $(CURDIR)/.tools/bin:$(PATH)
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 3
PREFIX ?= /usr/local
# Such as 90, to build for one kind of GPU in place of all.
GPU_ARCHITECTURES ?=

configure_release = cmake --preset release --log-level=WARNING \
  $(if $(GPU_ARCHITECTURES),'-DCMAKE_CUDA_ARCHITECTURES=$(GPU_ARCHITECTURES)')
sources = $(shell find include src tests bench examples -type f \( $(patsubst %,-name '*.%' -o,$(1)) -false \))
cxx_files = $(call sources,cpp hpp cu cuh)
python_files = $(call sources,py) $(wildcard .ci/*.py scripts/*.py packaging/*.py)

.PHONY: baleen install package demo bench test test-services sanitize fuzz lint format clean
.NOTPARALLEL:

baleen:
	@scripts/install-dependencies
	$(configure_release)
	cmake --build --preset release --parallel $(JOBS) --target baleen

install: baleen
	cmake --install build --strip --prefix "$(PREFIX)"

package: baleen
	@scripts/install-dependencies --package
	rm -rf build/packages
	cpack --config build/CPackConfig.cmake
	@rm -r build/packages/_CPack_Packages

demo: baleen
	rm -rf build/demo && mkdir build/demo
	python3 examples/demo/make_capture.py build/demo/demo.pcap
	build/baleen -r build/demo/demo.pcap -S examples/demo/demo.rules -l build/demo
	@echo && cat build/demo/fast.log

bench:
	@scripts/install-dependencies --bench
	$(configure_release)
	cmake --build --preset release --parallel $(JOBS) --target baleen baleen_bench

test: baleen
	cmake --build --preset release --parallel $(JOBS)
	ctest --preset release --parallel $(JOBS)

# Against Slurm, Kubernetes, Kafka, a browser and the package tools. The tests start their own daemons.
test-services: baleen
	@scripts/install-dependencies --package --services
	python3 -B -m unittest discover --verbose --start-directory tests/services
	python3 -B tests/cli/test_report.py

# The sanitized tests and the fuzzers share a build, which takes minutes.
sanitize:
	@scripts/install-dependencies --no-cuda --fuzz
	cmake --preset sanitize --log-level=WARNING
	cmake --build --preset sanitize --parallel $(JOBS)
	ctest --preset sanitize --parallel $(JOBS)

fuzz:
	@scripts/install-dependencies --no-cuda --fuzz
	cmake --preset sanitize --log-level=WARNING
	cmake --build --preset fuzz --parallel $(JOBS)
	scripts/run-fuzzers $(FUZZ_SECONDS)

# clang-tidy reads the build that has assertions and no CUDA. It cannot parse .cu files against NVIDIA's wheels, which
# lack headers that Clang's CUDA mode includes: nvcc -Werror holds those, and the headers they share are checked here.
lint:
	@scripts/install-dependencies --no-cuda --lint --bench
	@clang-format --dry-run --Werror $(cxx_files)
	ruff format --no-cache --check $(python_files)
	ruff check --no-cache $(python_files)
	mypy --cache-dir=.tools/mypy $(filter-out tests/%,$(python_files))
	cmake --preset lint --log-level=WARNING
	@sed -n 's/^ *"file": "\(.*\)".*/\1/p' build-lint/compile_commands.json | xargs -d '\n' -t -n 1 -P $(JOBS) clang-tidy --quiet -p build-lint

format:
	@scripts/install-dependencies --no-cuda --lint
	@clang-format -i $(cxx_files)
	ruff check --no-cache --select I --fix $(python_files)
	ruff format --no-cache $(python_files)

clean:
	rm -rf build build-coverage build-dev build-lint build-sanitize
