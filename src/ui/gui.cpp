#include <imgui.h>
#include <imgui_internal.h>

#include <cmath>
#include <cstring>

extern "C" {
#include "base/memory.h"
#include "ui/gui.h"
}

static_assert(sizeof(fw_gui_vertex) == sizeof(ImDrawVert) && sizeof(ImDrawIdx) == sizeof(uint16_t));

struct fw_gui {
    ImGuiContext *context;
};

namespace {

void set_style(ImGuiStyle &style) {
    style.WindowPadding = ImVec2(0, 0);
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.Colors[ImGuiCol_Text] = ImGui::ColorConvertU32ToFloat4(FW_COLOR_TEXT);
    style.Colors[ImGuiCol_TextSelectedBg] = ImGui::ColorConvertU32ToFloat4(FW_COLOR_SELECTION);
    style.Colors[ImGuiCol_FrameBg] = style.Colors[ImGuiCol_NavHighlight] = ImVec4();
}

void map_keys(ImGuiIO &io) {
    static const int keys[][2] = {
        {ImGuiKey_LeftArrow, FW_KEY_LEFTARROW},
        {ImGuiKey_RightArrow, FW_KEY_RIGHTARROW},
        {ImGuiKey_UpArrow, FW_KEY_UPARROW},
        {ImGuiKey_DownArrow, FW_KEY_DOWNARROW},
        {ImGuiKey_PageUp, FW_KEY_PGUP},
        {ImGuiKey_PageDown, FW_KEY_PGDN},
        {ImGuiKey_Home, FW_KEY_HOME},
        {ImGuiKey_End, FW_KEY_END},
        {ImGuiKey_Insert, FW_KEY_INS},
        {ImGuiKey_Delete, FW_KEY_DEL},
        {ImGuiKey_Backspace, FW_KEY_BACKSPACE},
        {ImGuiKey_Space, FW_KEY_SPACE},
        {ImGuiKey_A, 'a'},
        {ImGuiKey_C, 'c'},
        {ImGuiKey_V, 'v'},
        {ImGuiKey_X, 'x'},
        {ImGuiKey_Y, 'y'},
        {ImGuiKey_Z, 'z'},
    };
    for (const int *pair : keys) {
        io.KeyMap[pair[0]] = pair[1];
    }
}

void add_font(ImFontAtlas &atlas, const fw_gui_desc *desc, fw_gui_face face, float height) {
    // Latin, Greek, Cyrillic and punctuation, and for the console box drawing.
    static const ImWchar all_ranges[] = {0x2500, 0x259f, 0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2027, 0};
    const ImWchar *ranges = face == FW_FACE_MONO ? all_ranges : all_ranges + 2;
    const void *file = desc->faces[face].data;
    ImFontConfig config;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    config.SizePixels = file ? std::round(height) : 13 * std::fmax(1.0f, std::round(height / 14));
    if (!file) {
        atlas.AddFontDefault(&config);
        return;
    }
    config.FontDataOwnedByAtlas = false;
    atlas.AddFontFromMemoryTTF(const_cast<void *>(file), static_cast<int>(desc->faces[face].size), config.SizePixels,
                               &config, ranges);
}

ImVec2 corner(fw_rect area) {
    return {area.x, area.y};
}

ImVec2 far_corner(fw_rect area) {
    return {area.x + area.width, area.y + area.height};
}

// The context's user data marks an open panel.
ImDrawList *canvas() {
    return ImGui::GetIO().UserData ? ImGui::GetWindowDrawList() : ImGui::GetBackgroundDrawList();
}

struct line_edit {
    const char *replacement;
    bool regains_focus;
};

int edit_line(ImGuiInputTextCallbackData *field) {
    const auto *edit = static_cast<const line_edit *>(field->UserData);
    if (field->EventFlag == ImGuiInputTextFlags_CallbackCharFilter) {
        return field->EventChar == '"';
    }
    if (edit->replacement) {
        field->DeleteChars(0, field->BufTextLen);
        field->InsertChars(0, edit->replacement);
    }
    if (edit->replacement || edit->regains_focus) {
        field->CursorPos = field->SelectionStart = field->SelectionEnd = field->BufTextLen;
    }
    return 0;
}

bool show_field(fw_rect area, const char *id, char *text, size_t size, const char *replacement, int flags) {
    ImGui::SetCursorScreenPos(corner(area));
    ImGui::SetNextItemWidth(area.width);
    line_edit edit = {replacement, !ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(0)};
    if (edit.regains_focus) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(0, std::floor((area.height - ImGui::GetFontSize()) / 2)));
    bool changed = ImGui::InputText(id, text, size, flags | ImGuiInputTextFlags_CallbackAlways, edit_line, &edit);
    ImGui::PopStyleVar();
    return changed;
}

} // namespace

fw_gui *fw_gui_create(const fw_gui_desc *desc) {
    ImGui::SetAllocatorFunctions([](size_t size, void *) { return fw_realloc(FW_MEM_UI, nullptr, size); },
                                 [](void *block, void *) { fw_free(block); });
    auto *gui = FW_NEW(FW_MEM_UI, fw_gui);
    gui->context = ImGui::CreateContext();
    ImGui::SetCurrentContext(gui->context);
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.ClipboardUserData = desc->clipboard.user;
    io.GetClipboardTextFn = desc->clipboard.get;
    io.SetClipboardTextFn = desc->clipboard.set;
    map_keys(io);
    set_style(ImGui::GetStyle());

    // In the order of fw_gui_font.
    static const struct {
        fw_gui_face face;
        float height;
    } menu_fonts[] = {{FW_FACE_PLAIN, 18}, {FW_FACE_PLAIN, 15}, {FW_FACE_BOLD, 17},
                      {FW_FACE_BOLD, 13},  {FW_FACE_BOLD, 22},  {FW_FACE_BOLD, 34}};
    add_font(*io.Fonts, desc, FW_FACE_MONO, 16 * desc->scale);
    for (const auto &font : menu_fonts) {
        if (desc->menu_scale > 0) {
            add_font(*io.Fonts, desc, font.face, font.height * desc->menu_scale);
        }
    }
    io.Fonts->Flags |= ImFontAtlasFlags_NoPowerOfTwoHeight;
    io.Fonts->Build();
    return gui;
}

void fw_gui_destroy(fw_gui *gui) {
    if (gui) {
        ImGui::DestroyContext(gui->context);
        fw_free(gui);
    }
}

const uint8_t *fw_gui_font_pixels(fw_gui *gui, int *width, int *height) {
    ImGui::SetCurrentContext(gui->context);
    unsigned char *pixels;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&pixels, width, height);
    return pixels;
}

void fw_gui_begin_frame(fw_gui *gui, const fw_gui_input *input) {
    ImGui::SetCurrentContext(gui->context);
    ImGuiIO &io = ImGui::GetIO();
    io.DisplaySize = ImVec2(input->width, input->height);
    io.DeltaTime = std::fmax(input->seconds, 1e-5f);
    io.MousePos = ImVec2(input->mouse_x, input->mouse_y);
    io.MouseDown[0] = input->mouse_down;
    io.KeyCtrl = input->ctrl;
    io.KeyShift = input->shift;
    std::memset(io.KeysDown, 0, sizeof io.KeysDown);
    io.KeysDown[input->key] = input->key != FW_KEY_NONE;
    if (input->text) {
        io.AddInputCharactersUTF8(input->text);
    }
    ImGui::NewFrame();
}

void fw_gui_end_frame(void) {
    ImGui::Render();
}

void fw_gui_paint(const fw_gui_painter *painter) {
    const ImDrawData *frame = ImGui::GetDrawData();
    for (int i = 0; i < frame->CmdListsCount; i++) {
        const ImDrawList *list = frame->CmdLists[i];
        painter->load(painter->user, reinterpret_cast<const fw_gui_vertex *>(list->VtxBuffer.Data),
                      list->VtxBuffer.Size, list->IdxBuffer.Data, list->IdxBuffer.Size);
        for (const ImDrawCmd &batch : list->CmdBuffer) {
            const ImVec4 &clip = batch.ClipRect;
            painter->draw(painter->user, {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y}, batch.VtxOffset,
                          batch.IdxOffset, batch.ElemCount);
        }
    }
}

void fw_gui_fill(fw_rect area, fw_ui_color color, float rounding) {
    canvas()->AddRectFilled(corner(area), far_corner(area), color, rounding);
}

void fw_gui_outline(fw_rect area, fw_ui_color color, float rounding, float thickness) {
    canvas()->AddRect(corner(area), far_corner(area), color, rounding, 0, thickness);
}

void fw_gui_ring(float x, float y, float radius, float thickness, fw_ui_color color) {
    canvas()->AddCircle(ImVec2(x, y), radius, color, 160, thickness);
}

void fw_gui_arrow(float x, float y, float size, fw_ui_color color) {
    canvas()->AddTriangleFilled(ImVec2(x - size / 2, y - size), ImVec2(x + size * 0.7f, y),
                                ImVec2(x - size / 2, y + size), color);
}

void fw_gui_text(float x, float y, fw_gui_font font, fw_ui_color color, float wrap_width, const char *text) {
    const ImFont *face = ImGui::GetIO().Fonts->Fonts[font];
    canvas()->AddText(face, face->FontSize, ImVec2(x, y), color, text, nullptr, wrap_width);
}

fw_rect fw_gui_measure(const char *text, float wrap_width) {
    ImVec2 size = ImGui::CalcTextSize(text, nullptr, false, wrap_width);
    return {0, 0, size.x, size.y};
}

fw_rect fw_gui_measure_in(fw_gui_font font, const char *text, float wrap_width) {
    const ImFont *face = ImGui::GetIO().Fonts->Fonts[font];
    ImVec2 size = face->CalcTextSizeA(face->FontSize, FLT_MAX, wrap_width, text);
    return {0, 0, size.x, size.y};
}

void fw_gui_push_clip(fw_rect area) {
    canvas()->PushClipRect(corner(area), far_corner(area), true);
}

void fw_gui_pop_clip(void) {
    canvas()->PopClipRect();
}

void fw_gui_begin_panel(const char *name) {
    ImGuiIO &io = ImGui::GetIO();
    ImGui::SetNextWindowPos(ImVec2(0, 0));
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoSavedSettings);
    io.UserData = &io;
}

void fw_gui_end_panel(void) {
    ImGui::GetIO().UserData = nullptr;
    ImGui::End();
}

bool fw_gui_command_line(fw_rect area, char *text, size_t size, const char *replacement) {
    return show_field(area, "##line", text, size, replacement, 0) && !replacement;
}

void fw_gui_text_field(fw_rect area, const char *name, char *text, size_t size, bool is_secret) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[FW_FONT_MENU]);
    ImGui::PushID(name);
    // ImGui replaces the letters that 16 bits cannot hold, even in a text that is only looked at.
    char shown[FW_GUI_FIELD_SIZE];
    size = ImMin(size, sizeof shown);
    ImStrncpy(shown, text, size);
    show_field(area, "##field", shown, size, nullptr,
               ImGuiInputTextFlags_CallbackCharFilter | (is_secret ? ImGuiInputTextFlags_Password : 0));
    const ImGuiInputTextState *state = ImGui::GetInputTextState(ImGui::GetItemID());
    if (state && state->Edited) {
        ImStrncpy(text, shown, size);
    }
    ImGui::PopID();
    ImGui::PopFont();
}
