"""All that rests on Streamlit's insides."""

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def came_by_history() -> bool:
    """Whether the browser's Back or Forward started this run. A changed query alone may be a late click's."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation


def release(file: UploadedFile) -> None:
    """Drop Streamlit's own hold on an upload, which would otherwise last as long as the session."""
    context = get_script_run_ctx()
    if context is not None and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
