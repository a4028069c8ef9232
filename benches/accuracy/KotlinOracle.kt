// A compiler plugin that prints each call with the declaration that it resolves to. See README.md.
@file:OptIn(ExperimentalCompilerApi::class, UnsafeDuringIrConstructionAPI::class)

import java.io.File
import org.jetbrains.kotlin.backend.common.extensions.IrGenerationExtension
import org.jetbrains.kotlin.backend.common.extensions.IrPluginContext
import org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar
import org.jetbrains.kotlin.compiler.plugin.ExperimentalCompilerApi
import org.jetbrains.kotlin.config.CompilerConfiguration
import org.jetbrains.kotlin.ir.IrElement
import org.jetbrains.kotlin.ir.declarations.*
import org.jetbrains.kotlin.ir.expressions.*
import org.jetbrains.kotlin.ir.symbols.UnsafeDuringIrConstructionAPI
import org.jetbrains.kotlin.ir.util.*
import org.jetbrains.kotlin.ir.visitors.IrVisitorVoid
import org.jetbrains.kotlin.ir.visitors.acceptChildrenVoid

class KotlinOracle : CompilerPluginRegistrar() {
    override val pluginId = "oracle"
    override val supportsK2 = true

    override fun ExtensionStorage.registerExtensions(configuration: CompilerConfiguration) =
        IrGenerationExtension.registerExtension(Calls())
}

private class Calls : IrGenerationExtension {
    private val texts = mutableMapOf<IrFile, String>()
    private val rows = sortedSetOf<String>()

    override fun generate(moduleFragment: IrModuleFragment, pluginContext: IrPluginContext) {
        for (file in moduleFragment.files) {
            file.acceptChildrenVoid(object : IrVisitorVoid() {
                override fun visitElement(element: IrElement) {
                    if (element is IrCall || element is IrConstructorCall) {
                        row(file, element as IrFunctionAccessExpression)?.let(rows::add)
                    }
                    element.acceptChildrenVoid(this)
                }
            })
        }
        rows.forEach(::println)
        System.out.flush()
        // No code is wanted.
        Runtime.getRuntime().halt(0)
    }

    private fun row(file: IrFile, call: IrFunctionAccessExpression): String? {
        val function = call.symbol.owner
        val name = (if (function is IrConstructor) function.parentAsClass else function).name.asString()
        // An operator, an accessor or a call that the compiler adds does not start with the name.
        if (call.startOffset < 0 || !text(file).startsWith(name, call.startOffset)) return null
        val declared = if (function is IrSimpleFunction) function.collectRealOverrides() else setOf(function)
        val inTree = declared.filter { it.fileOrNull != null && it.startOffset >= 0 }
        if (inTree.any { it.origin != IrDeclarationOrigin.DEFINED && !it.isLocal }) return null
        val targets = inTree.map { target ->
            val isSecondary = target is IrConstructor && !target.isPrimary
            val start = if (target is IrConstructor && !isSecondary) target.parentAsClass else target
            val written = Regex(if (isSecondary) """constructor\s*\(""" else """\b${Regex.escape(name)}\b""")
            val offset = written.find(text(target.file), start.startOffset)?.range?.first ?: return null
            place(target.file, offset, ':')
        }
        return "${place(file, call.startOffset, '\t')}\t$name\t${targets.ifEmpty { listOf("-") }.joinToString("|")}"
    }

    private fun text(file: IrFile): String = texts.getOrPut(file) { File(file.path).readText().replace("\r\n", "\n") }

    private fun place(file: IrFile, offset: Int, separator: Char): String {
        val path = File(file.path).absoluteFile.relativeTo(File("").absoluteFile)
        return "$path$separator${file.fileEntry.getLineNumber(offset) + 1}"
    }
}
