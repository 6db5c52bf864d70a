from playwright.sync_api import expect


def test_no_click_on_the_map_is_dropped_while_another_is_on_its_way(seat, show):
    table = seat("satasupe")
    table.until(lambda seen: seen.state.kind == "血戦" and seen.phase == "decision")
    tab, held, places = show(table), [], ("A1", "A2", "A3", "E1")
    tab.get_by_label("A click on the map").select_option("cell:水場")
    tab.route("**/map", lambda route: held.append(route), times=1)
    for place in places:
        tab.locator(f"[data-cell={place}]").click()
    while not held:
        tab.wait_for_timeout(10)
    held[0].continue_()
    for place in places:
        expect(tab.locator(f"[data-cell={place}]")).to_contain_text("水")
    things = table.seen.state.diorama.things
    assert [list(map(str, things[place])) for place in places] == [["水場"]] * 4
