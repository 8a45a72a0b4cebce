"""Whose a file is. The names are in the forms that each LMS gives to a bulk download."""

import pytest

from coursework.folder import Edition
from coursework.grade.directory import Directory
from coursework.grade.owners import Owners
from coursework.grade.record import Seen
from coursework.grade.senders import sender_of
from coursework.grade.state import State
from coursework.roster import Student

CLASS = [
    Student(id="007", name="Zoë Ash"),
    Student(id="101", name="Kim Wu"),
    Student(id="2027", name="Kim Wu"),
    Student(id="ann", name="Ann Roe"),
    Student(id="bo_n", name="Bo Ng", aliases=["bng"], moodle="71"),
    Student(id="4001", name="Poe, Max", canvas={"ID": "4001", "SIS Login ID": "mpoe"}),
]
EMPTY = {"questions": [], "self_checks": {}, "setup": [], "solution": [], "data_code": ""}
HW1 = Edition(assignment={"name": "hw1", "notebook": {"cells": []}, **EMPTY})
AT = "attempt_2027-01-02-10-11-12"


def verdicts(*files, source="in"):
    seen = [Seen(code=p, path=p, source=source, stamp={"student": stamp}) for p, stamp in files]
    owners = Owners(Directory(CLASS), State([(1, file) for file in seen], HW1))
    return [owners.verdict(file) for file in seen]


@pytest.mark.parametrize(
    ("file", "stamp", "owner"),
    [
        ("007.ipynb", None, "007"),
        ("007.ipynb", "ann", "007"),
        ("ANN (1).IPYNB", None, "ann"),
        ("007/hw1_2027_01_02T16_59_36_123456.zip", None, "007"),
        ("2026-27 - STAT 101 - hw1/poemax_4001_11_hw1.ipynb", None, "4001"),
        ("mpoe.ipynb", None, "4001"),
        ("hw1.ipynb", "ann", "ann"),
        ("hw1_007.ipynb", "007", "007"),
        ("Roe, Ann/Homework 1/anything.ipynb", "ann", "ann"),
        ("ZoeAsh_hw1.ipynb", "007", "007"),
        ("007/anything.ipynb", None, "007"),
        ("Max Poe_88_assignsubmission_file/hw1.ipynb", None, "4001"),
        ("hw1/HW1-1.ipynb", "ann", "ann"),
        ("STAT 101-hw1-5/Ann Roe_88_assignsubmission_file/hw1.ipynb", None, "ann"),
        ("poemax_4001_2027_hw1-1.ipynb", None, "4001"),  # Canvas
        ("poemax_LATE_4001_99_007.ipynb", "007", "4001"),
        ("roeann_2027_5_hw1.ipynb", "ann", "ann"),
        ("Zoe Ash_2027_assignsubmission_file_/hw1.ipynb", None, "007"),  # Moodle
        ("Participant_71_assignsubmission_file/hw1.ipynb", "ann", "bo_n"),
        ("Ng Bo_71_assignsubmission_file/hw1.ipynb", "ann", "bo_n"),
        (f"Week 1_ann_{AT}_hw1.ipynb", None, "ann"),  # Blackboard
        (f"Week 1_bo_n_{AT}_hw1.ipynb", None, "bo_n"),
        (f"Hand in hw1.ipynb here_ann_{AT}_hw1.ipynb", "007", "ann"),
        ("2027-1 - Ann Roe - Jan 1, 2027 1011 AM/hw1.ipynb", None, "ann"),  # Brightspace
    ],
)
def test_an_exact_match_is_credited(file, stamp, owner):
    assert verdicts((file, stamp))[0].owner == owner


@pytest.mark.parametrize(
    ("file", "stamp", "suggestion"),
    [
        ("monroegus_9999_123_hw1.ipynb", "ann", None),  # Roe is in Monroe
        ("Gus Monroe_88_assignsubmission_file/hw1.ipynb", "ann", None),
        ("poemax_9999_123_hw1.ipynb", None, None),  # a namesake, with another Canvas id
        ("poemax_9999_123_hw1.ipynb", "4001", None),
        (f"Week 1_u77_{AT}_hw1.ipynb", "ann", None),
        (f"Econ_2027_hw1_u77_{AT}_hw1.ipynb", None, None),
        (f"hw1_x_ann_{AT}_hw1.ipynb", "ann", "ann"),
        (f"Week_1_bo_n_{AT}_hw1.ipynb", "bo_n", "bo_n"),
        (f"Econ_2027_hw1_bng_{AT}_hw1.ipynb", "bo_n", "bo_n"),
        ("anon_Ab3xY_123_hw1.ipynb", "ann", "ann"),
        ("LATE_anon_12345_123_hw1.ipynb", "ann", "ann"),
        ("Participant_88_assignsubmission_file/hw1.ipynb", "ann", "ann"),
        ("STAT 101 hw1.ipynb", None, None),
        ("STAT 101/hw1.ipynb", None, None),
        ("Team Red_71_assignsubmission_file/hw1.ipynb", "bo_n", None),  # a group's number
        ("Bo Ng_72_assignsubmission_file/hw1.ipynb", "bo_n", "bo_n"),
        ("101/hw1.ipynb", "ann", None),
        ("Copy of hw1 final.ipynb", "ann", "ann"),
        ("hw1 final bo.ipynb", "ann", None),
        ("STAT_101_2027_hw1/ann.ipynb", None, None),
        ("submissions_2027_01_15/hw1.ipynb", "ann", None),
        ("Copy of HW1-1 final v2.ipynb", "ann", None),
        ("Summer 2027/hw1.ipynb", "ann", None),
        ("STAT 101 hw1.ipynb", "ann", None),
        ("STAT 101/hw1.ipynb", "ann", None),
        ("stat_4001_2_hw1.ipynb", "ann", None),
        ("Kim Wu_88_assignsubmission_file/hw1.ipynb", "2027", "2027"),
        ("Kim Wu_88_assignsubmission_file/hw1.ipynb", "ann", None),
        ("roeann_2027_5_hw1.ipynb", None, "ann"),
        ("hw1_007.ipynb", None, "007"),
        ("hw1_007.ipynb", "ann", None),
        ("Bo Ng.ipynb", "ann", None),
        ("004.ipynb", "ann", None),
        ("hw1_k0042.ipynb", "ann", None),
        ("hw1_2027.ipynb", "ann", None),
        ("Gus Monroe/hw1.ipynb", "ann", None),
        ("Gus Roe/hw1/hw1.ipynb", "ann", None),
        ("gus/ann/hw1.ipynb", "ann", None),  # the lender's whole folder
        ("gus/ann.ipynb", "ann", None),
        ("Summer/hw1.ipynb", "ann", None),
        ("Bo Ng/ann.ipynb", None, None),
        ("hw1_gus.ipynb", "ann", "ann"),
        ("Kim Wu/hw1.ipynb", "101", "101"),
        ("Roe Ann_88_assignsubmission_file/hw1.ipynb", None, "ann"),
        ("Roe Ann_88_assignsubmission_file/hw1.ipynb", "007", None),
        ("Poe Max_88_assignsubmission_file/hw1.ipynb", "4001", "4001"),
        ("12-1 - Roe Ann - Jan 1, 2027 1011 AM/hw1.ipynb", None, "ann"),
        ("guestgus_9999_12_hw1/hw1.ipynb", "ann", None),
        (f"Homework 1_j_ann_{AT}_hw1.ipynb", "007", None),
        ("7.ipynb", None, "007"),
        ("007_and_ann.ipynb", None, None),
        ("hw1_2027_01_02T16_59_36_123456.zip", None, None),
    ],
)
def test_a_doubtful_file_is_held(file, stamp, suggestion):
    [verdict] = verdicts((file, stamp))
    assert (verdict.owner, verdict.suggestion) == (None, suggestion) and verdict.doubt


@pytest.mark.parametrize(
    "name", ["anon_a{}_5_hw1.ipynb", "Ann Roe_8{}_assignsubmission_file/a.ipynb"]
)
def test_two_senders_with_one_students_notebook_are_both_held(name):
    found = verdicts((name.format(1), "ann"), (name.format(2), "ann"))
    assert [(verdict.owner, verdict.suggestion) for verdict in found] == [(None, None)] * 2


@pytest.mark.parametrize("folder", ["Tuesday's lab", "101"])
def test_a_folder_of_several_students_work_is_no_sender(folder):
    files = [
        ("hw1.ipynb", "ann"),
        ("007.ipynb", None),
        ("bo_n/a.ipynb", None),
        ("hw1-1.ipynb", None),
    ]
    found = verdicts(*((f"{folder}/{name}", stamp) for name, stamp in files))
    assert [verdict.owner for verdict in found] == ["ann", "007", "bo_n", None]


@pytest.mark.parametrize("source", ["007", "007.zip", "Zoe Ash"])
def test_one_students_folder_given_by_itself_still_names_its_sender(source):
    owners = [verdicts(("hw1.ipynb", stamp), source=source)[0].owner for stamp in ("007", "ann")]
    assert owners == ["007", None]


def test_a_blackboard_username_that_ends_in_anothers_is_held():
    found = verdicts((f"Week 1_007_{AT}_a.ipynb", None), (f"Week 1_x_ann_{AT}_a.ipynb", "ann"))
    assert [verdict.owner for verdict in found] == ["007", None]


def test_brightspaces_times_are_ordered():
    times = [
        "Jan 9, 2027 1159 PM",
        "Jan 10, 2027 1201 AM",
        "Jan 10, 2027 105 AM",
        "10 January, 2027 1:05 PM",
    ]
    orders = [sender_of(f"12-34 - Ann Roe - {time} - hw1.ipynb").order for time in times]
    assert orders == sorted(set(orders))
