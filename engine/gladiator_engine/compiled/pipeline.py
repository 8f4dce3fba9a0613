"""How Numba is driven, so that the first launch takes seconds instead of minutes.

`njit` optimises a function and turns it into machine code together with all that it calls, again at every
level of the call tree. Here each kernel is only translated, and its entry is optimised once, as a whole.
That takes parts of Numba that are not public, which is why its version is pinned.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen, compiler, typed_passes, untyped_passes
from numba.core.compiler_machinery import LoweringPass, PassManager, register_pass

# Kernels have no closures, array expressions, generators or `with`, so they need few of the usual passes.
_FRONT = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
)
_BACK = (typed_passes.NativeLowering, typed_passes.NoPythonBackend)


class Fragment(codegen.JITCodeLibrary):
    """A kernel's LLVM code, which waits to be linked into an entry."""

    def _optimize_functions(self, module: Any) -> None:
        """Only enough to make it small."""
        module.data_layout = self._codegen._data_layout
        passes = llvm.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())

    def finalize(self) -> None:
        self._finalized = True


class Whole(codegen.JITCodeLibrary):
    """An entry with every kernel that it reaches."""

    _linking_libraries: list[Any]

    def finalize(self) -> None:
        callees_first: dict[Any, None] = {}

        def visit(library: Any) -> None:
            if library not in callees_first:
                for callee in library._linking_libraries if isinstance(library, Fragment) else ():
                    visit(callee)
                callees_first[library] = None

        for library in self._linking_libraries:
            visit(library)
        self._linking_libraries = list(reversed(callees_first))  # the linker drops what nothing calls yet
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False, slp_vectorize=False)
        passes.run(self._final_module, builder)


@register_pass(mutates_CFG=False, analysis_only=True)
class _ChooseLibrary(LoweringPass):
    _name = "gladiator_choose_library"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        kind = Fragment if state.flags.no_compile else Whole
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return False


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        passes = PassManager("gladiator")
        for one in (*_FRONT, _ChooseLibrary, *_BACK):
            passes.add_pass(one)
        passes.finalize()
        return [passes]
